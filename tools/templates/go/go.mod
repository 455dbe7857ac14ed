module lexers

go 1.19
