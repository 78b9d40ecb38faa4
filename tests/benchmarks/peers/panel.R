# Times fixest on one thread: `Rscript panel.R TABLE` prints its table, and with a further argument
# prints the seconds of the best of five fits.
suppressMessages(library(fixest))
setFixest_nthreads(1)
arguments <- commandArgs(TRUE)
data <- data.table::fread(arguments[1])
fit <- function() feols(y ~ x1 + x2 + x3 + x4 + x5 | firm + period, data, cluster = ~firm)
if (length(arguments) == 1) print(fit()) else cat(min(replicate(5, system.time(fit())[["elapsed"]])))
