# A bare table of coefficients, a chunk of rows at a time: Rscript biglm.R TABLE.csv|TABLE.parquet
suppressMessages(library(biglm))
path <- commandArgs(TRUE)[1]
fit <- NULL
add <- function(chunk) {
  model <- reformulate(setdiff(names(chunk), "y"), "y")
  fit <<- if (is.null(fit)) biglm(model, chunk) else update(fit, chunk)
}
if (endsWith(path, ".parquet")) {
  file <- arrow::ParquetFileReader$create(path)
  for (group in seq_len(file$num_row_groups)) add(as.data.frame(file$ReadRowGroup(group - 1L)))
} else {
  batches <- arrow::Scanner$create(arrow::open_dataset(path, format = "csv"))$ToRecordBatchReader()
  while (!is.null(batch <- batches$read_next_batch())) add(as.data.frame(batch))
}
print(summary(fit))
