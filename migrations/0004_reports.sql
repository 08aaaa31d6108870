CREATE TABLE `reports` (
	`model_uid` text NOT NULL,
	`kind` text NOT NULL,
	`part` integer NOT NULL,
	`text` text NOT NULL,
	PRIMARY KEY(`model_uid`, `kind`, `part`)
);
