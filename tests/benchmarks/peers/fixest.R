# A bare table of coefficients: Rscript fixest.R TABLE.csv
suppressMessages({library(data.table); library(fixest)})
table <- fread(commandArgs(TRUE)[1])
print(summary(feols(reformulate(setdiff(names(table), "y"), "y"), table)))
