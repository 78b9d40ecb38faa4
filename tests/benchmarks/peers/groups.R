# The same model for each group: groups.R TABLE FORMULA lm|bare
suppressMessages(library(data.table))
words <- commandArgs(TRUE)
table <- fread(words[1])
formula <- as.formula(words[2])
predictors <- all.vars(formula)[-1]
found <- if (words[3] == "lm") {
  table[, as.data.table(coef(summary(lm(formula, .SD)))), keyby = site]
} else {
  table[, .(.lm.fit(cbind(1, as.matrix(.SD)), y)$coefficients), keyby = site, .SDcols = predictors]
}
fwrite(found)
