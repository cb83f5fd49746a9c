# modes: plain pty
# shows: CartTest.sums:\d+ expected
# shows: CartTest.names:\d+ NullPointer
# shows: StockTest.\w+:\d+.* IllegalState
# shows: ^Caused by: java.net.ConnectException
# shows: Tests run: \d+, Failures: 1, Errors: 21, Skipped: 0$
put pom.xml <<'E'
<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build></project>
E
put src/test/java/CartTest.java <<'E'
public class CartTest {
    String name;
    @org.junit.Test public void sums() { org.junit.Assert.assertEquals(42, 41); }
    @org.junit.Test public void names() { name.length(); }
}
E
{
  echo 'public class StockTest { void open() { throw new IllegalStateException("no database", new java.net.ConnectException("Connection refused")); }'
  each '@org.junit.Test public void @NAME() { open(); }' 20
  echo '}'
} >src/test/java/StockTest.java
mvn test
