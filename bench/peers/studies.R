# `Rscript bench/peers/studies.R FOLDER` writes three studies from bayesm (Peter Rossi, GPL 2 or
# later) as FOLDER/NAME/choices.csv, with one row for each option shown.
folder <- commandArgs(trailingOnly = TRUE)[1]
if (is.na(folder)) stop("Give the folder to write the studies in.")
data(bank, camera, margarine, package = "bayesm")

# `respondent` and `choice` have an entry for each task, and `options` has a row for each option.
write_study <- function(name, respondent, choice, options) {
  size <- nrow(options) / length(choice)
  option <- rep(seq_len(size), length(choice))
  rows <- data.frame(
    respondent = rep(respondent, each = size),
    task = rep(ave(respondent, respondent, FUN = seq_along), each = size),
    option,
    chosen = as.integer(option == rep(choice, each = size)),
    options
  )
  dir.create(file.path(folder, name), recursive = TRUE, showWarnings = FALSE)
  write.csv(rows, file.path(folder, name, "choices.csv"), row.names = FALSE, quote = FALSE)
}

# The source has the first card less the second, so a feature goes to the card that is ahead in it.
tasks <- bank$choiceAtt
difference <- as.matrix(tasks[, -(1:2)])
cards <- rbind(pmax(difference, 0), pmax(-difference, 0))[order(rep(seq_len(nrow(tasks)), 2)), ]
rownames(cards) <- NULL
write_study("bank", tasks$id, 2 - tasks$choice, cards)

# The fifth option of each task is to buy no camera.
design <- do.call(rbind, lapply(camera, `[[`, "X"))
rownames(design) <- NULL
choices <- lapply(camera, `[[`, "y")
brand <- c("outside", colnames(design)[1:4])[1 + design[, 1:4] %*% 1:4]
write_study(
  "camera", rep(seq_along(camera), lengths(choices)), unlist(choices),
  data.frame(brand, design[, -(1:4)])
)

# The households with 6 purchases or more, and their first 20.
purchases <- margarine$choicePrice
count <- ave(purchases$hhid, purchases$hhid, FUN = length)
place <- ave(purchases$hhid, purchases$hhid, FUN = seq_along)
purchases <- purchases[count >= 6 & place <= 20, ]
prices <- t(purchases[, -(1:2)])
write_study(
  "margarine", purchases$hhid, purchases$choice,
  data.frame(product = sub("^P", "", rownames(prices)), price = as.vector(prices))
)
