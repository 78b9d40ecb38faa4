"""The other models that an expert would try, and how each compares with the present one."""
