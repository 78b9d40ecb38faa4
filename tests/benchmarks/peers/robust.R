# A robust or quantile fit with its standard errors: METHOD TABLE. It prints the fit's own seconds.
arguments <- commandArgs(TRUE)
table <- data.table::fread(arguments[2])
invisible(loadNamespace(if (arguments[1] == "mm") "robustbase" else "quantreg"))
seconds <- system.time(
  if (arguments[1] == "mm") {
    summary(robustbase::lmrob(y ~ ., table))
  } else {
    summary(quantreg::rq(y ~ ., data = table, method = "pfn"), se = "nid")
  }
)
cat(seconds[["elapsed"]], "\n")
