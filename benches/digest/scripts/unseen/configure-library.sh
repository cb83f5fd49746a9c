# shows: ^checking for ledger_open
# shows: ^configure: error: libledger
{ echo 'AC_INIT([shop],[1])'; echo AC_PROG_CC; each $'AC_MSG_CHECKING([whether @NAME fails])\nAC_MSG_RESULT([no])' 100; echo 'AC_CHECK_LIB([ledger],[ledger_open],[],[AC_MSG_ERROR([libledger is needed])])'; } >configure.ac
autoconf && ./configure
