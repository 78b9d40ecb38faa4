# What `linreg suggest` does, by R's step: TABLE.
table <- data.table::fread(commandArgs(TRUE)[1], stringsAsFactors = TRUE)
scope <- reformulate(setdiff(names(table), "y"))
print(step(lm(y ~ 1, table), scope, direction = "forward", k = log(nrow(table)), trace = 0))
