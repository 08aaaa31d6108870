# `Rscript bench/peers/hierarchical-bayes.R FOLDER [DRAWS] [STUDY...]` fits bayesm's hierarchical
# logit to each FOLDER/STUDY/choices.csv, and prints how well it predicts the held-out choices.
#
# Respondents at an even index from 0, in the order of their ids, are the population. The others'
# last three tasks are held out. The fit sees every task that is not held out.
arguments <- commandArgs(trailingOnly = TRUE)
if (length(arguments) == 0) stop("Give the folder of studies.")
folder <- arguments[1]
draws <- if (length(arguments) > 1) as.integer(arguments[2]) else 20000
studies <- if (length(arguments) > 2) arguments[-(1:2)] else list.dirs(folder, FALSE, FALSE)

HELD_OUT <- 3
KEPT_DRAWS <- 1000
# The prior's guess at a weight's variance between people: bayesm's default, and a narrower one.
VARIANCES <- c(1, 0.25)

# Categories become indicators. Numbers are scaled by how much they differ within a task.
design_of <- function(rows) {
  attributes <- rows[setdiff(names(rows), c("respondent", "task", "option", "chosen"))]
  design <- model.matrix(~., attributes)[, -1]
  apply(design, 2, function(column) {
    if (all(column %in% 0:1)) column else column / sd(column - ave(column, rows$respondent, rows$task))
  })
}

# The chance of each option of a task, averaged over the draws of one person's weights.
chances_of <- function(options, weights) {
  odds <- apply(options %*% weights, 2, function(scores) exp(scores - max(scores)))
  rowMeans(proportions(odds, 2))
}

measure <- function(study, variance) {
  rows <- read.csv(file.path(folder, study, "choices.csv"))
  rows <- rows[order(rows$respondent, rows$task, rows$option), ]
  design <- design_of(rows)
  person <- as.integer(factor(rows$respondent))
  held <- person %% 2 == 0 & rows$task > ave(rows$task, person, FUN = max) - HELD_OUT
  people <- lapply(split(which(!held), person[!held]), function(at) {
    list(y = rows$option[at][rows$chosen[at] == 1], X = design[at, ])
  })
  freedom <- ncol(design) + 3
  set.seed(1)
  seconds <- system.time(capture.output(
    fit <- bayesm::rhierMnlRwMixture(
      Data = list(p = max(rows$option), lgtdata = people),
      Prior = list(ncomp = 1, nu = freedom, V = variance * freedom * diag(ncol(design))),
      Mcmc = list(R = draws, keep = max(1, draws %/% KEPT_DRAWS), nprint = 0)
    )
  ))[["user.self"]]
  settled <- -seq_len(dim(fit$betadraw)[3] %/% 2)
  tasks <- split(which(held), list(person[held], rows$task[held]), drop = TRUE)
  results <- sapply(tasks, function(at) {
    weights <- fit$betadraw[match(person[at[1]], names(people)), , settled]
    chances <- chances_of(design[at, ], weights)
    chosen <- which(rows$chosen[at] == 1)
    c(hit = unname(which.max(chances)) == chosen, loss = -log(chances[[chosen]]))
  })
  cat(sprintf(
    "| %s | %s | %.3f | %.3f ± %.3f | %.0f |\n", study, variance, mean(results["hit", ]),
    mean(results["loss", ]), sd(results["loss", ]) / sqrt(length(tasks)), seconds
  ))
}

cat("| Study | Prior variance | Hit rate | Log-loss | CPU seconds |\n| --- | --- | --- | --- | --- |\n")
for (variance in VARIANCES) for (study in studies) measure(study, variance)
