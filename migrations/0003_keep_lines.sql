-- Curves and appeal are now the defaults. A stored model keeps its straight lines, and has no appeal.
UPDATE `models` SET `definition` = json_set(`definition`, '$.appeal', json('false'), '$.attributes', (
	SELECT json_group_array(json(iif(value ->> 'type' = 'number', json_set(value, '$.shape', 'line'), value)))
	FROM (SELECT value FROM json_each(`definition`, '$.attributes') ORDER BY key)
));
