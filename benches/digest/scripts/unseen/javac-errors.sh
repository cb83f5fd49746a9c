# shows: error: incompatible types
# shows: int total = "3"
# shows: error: cannot find symbol
# shows: symbol: +variable prise
# shows: ^2 errors
{ echo 'class Shop {'; each 'java.util.List @NAME;' 30; echo 'int total = "3";'; echo 'int tax() { return prise; }'; echo '}'; } >Shop.java
javac -Xlint:all Shop.java
