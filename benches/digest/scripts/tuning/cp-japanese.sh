# shows: ^cp: .*key.pem
mkdir out; touch $(each @NAME.png)
LC_ALL=C.UTF-8 LANGUAGE=ja cp -v [c-h]*.png key.pem [i-z]*.png out
