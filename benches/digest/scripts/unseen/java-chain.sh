# shows: ^Exception in thread "main" java.lang.IllegalStateException
# shows: ^Caused by: java.nio.file.NoSuchFileException
# shows: at Shop.read\(Shop.java:2
put Shop.java <<'E'
public class Shop {
    static void read() throws Exception { java.nio.file.Files.readString(java.nio.file.Path.of("prices.csv")); }
    static void wire(int n) { try { if (n == 0) read(); else wire(n - 1); } catch (Exception e) { throw new IllegalStateException("cannot create part " + n, e); } }
    public static void main(String[] a) { for (int n = 0; n < 90; n++) java.util.logging.Logger.getGlobal().info("mapped route " + n); wire(8); }
}
E
javac Shop.java && java Shop
