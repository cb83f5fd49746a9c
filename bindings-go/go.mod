module outcap

go 1.24
