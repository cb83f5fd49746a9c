echo 'id,item,status,price'; each '@N,@NOUN,ok,@N.50' 700; echo '701,tea,error,0'; each '@N,@NOUN,ok,@N.50' 700
