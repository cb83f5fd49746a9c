"""Source text that the recipes add to projects, and the projects that are written out whole."""

RUST_NOISY = "".join(f"#[test]\nfn handles_error_{n}() {{}}\n" for n in range(500)) + (
    "#[test]\nfn rounds_half_up() {\n    assert_eq!(5 / 2, 3);\n}\n"
)

PYTHON_WARNINGS = """
import pytest, warnings

@pytest.mark.parametrize("n", range(500))
def test_handles_error(n):
    warnings.warn("connect() is deprecated; use open()", DeprecationWarning)
"""

PYTHON_REPEATS = """
import pytest

def connect(port):
    raise ConnectionRefusedError(f"nothing listens on port {port}")

@pytest.mark.parametrize("n", range(40))
def test_port(n):
    connect(9000 + n)

def test_total():
    assert sum([20, 21]) == 42

@pytest.mark.parametrize("n", range(40))
def test_other_port(n):
    connect(7000 + n)
"""

PYTHON_CHAIN = """
import json

def load():
    return json.loads('{"port": }')

def configure():
    try:
        return load()
    except ValueError as error:
        raise LookupError("no usable settings") from error

def start():
    try:
        configure()
    except LookupError as error:
        raise RuntimeError("the service did not start") from error
"""

C_WARNINGS = "".join(
    f"int spare{n}(int a, unsigned b) {{ int idle; return a < b; }}\n" for n in range(30)
)

C_CRASH = """#include <stdio.h>
int main(void) {
    for (int shard = 0;; shard++) {
        fprintf(stderr, "indexing shard %d\\n", shard);
        if (shard == 731) *(volatile int *)0 = 1;
    }
}
"""

CPP_TEMPLATE = """#include <algorithm>
#include <vector>
struct Point { int x, y; };
int main() {
    std::vector<Point> points(3);
    std::sort(points.begin(), points.end());
}
"""

JEST = {
    "package.json": "{}",
    "src/cart.js": """exports.total = (items) => items.reduce((sum, item) => sum + item.price * item.count, 0);
exports.receipt = (id) => ({ id, currency: 'EUR', lines: [], paid: false });
exports.city = (user) => user.address.city;
exports.round = (price) => Math.round(price);
""",
    "test/cart.test.js": """const cart = require('../src/cart');
describe('cart', () => {
  test('adds up the items', () => {
    expect(cart.total([{ price: 10, count: 2 }, { price: 5, count: 1 }])).toBe(25);
  });
  test('writes a receipt', () => {
    expect(cart.receipt(7)).toEqual({ id: 7, currency: 'EUR', lines: [], paid: false });
  });
  test('names the city', () => {
    expect(cart.city({ address: { city: 'Oslo' } })).toBe('Oslo');
  });
});
""",
    "test/round.test.js": """const cart = require('../src/cart');
for (let n = 0; n < 30; n++) test(`rounds ${n}`, () => expect(cart.round(n + 0.2)).toBe(n));
""",
    "test/errors.test.js": """for (let n = 0; n < 500; n++) test(`handles error ${n} when it fails`, () => {});
test('logs', () => console.error('Error: retrying the request'));
""",
}

ESLINT = {
    "eslint.config.js": """module.exports = [{
  languageOptions: { sourceType: 'commonjs', globals: { console: 'readonly', process: 'readonly' } },
  rules: { 'no-var': 'warn', 'prefer-arrow-callback': 'warn', 'no-undef': 'error', 'no-debugger': 'error' },
}];
"""
}

MAVEN = {
    "pom.xml": """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>shop</artifactId><version>1.0</version>
  <properties>
    <maven.compiler.source>11</maven.compiler.source><maven.compiler.target>11</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
  <build><plugins>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin>
  </plugins></build>
</project>
""",
    "src/main/java/shop/Cart.java": """package shop;
import java.util.List;
public class Cart {
    static int total(int price, int count) { return price * count; }
    static List<String> names() { return List.of("tea"); }
    static int size(List<String> names) { return names.size(); }
    static int port() {
        try {
            return Integer.parseInt("8080");
        } catch (NumberFormatException cause) {
            throw new IllegalStateException("bad settings", cause);
        }
    }
}
""",
    "src/test/java/shop/CartTest.java": """package shop;
import static org.junit.Assert.assertEquals;
import org.junit.Test;
public class CartTest {
    @Test public void addsUp() { assertEquals(20, Cart.total(10, 2)); }
    @Test public void readsPort() { assertEquals(8080, Cart.port()); }
    @Test public void hasNames() { assertEquals(1, Cart.size(Cart.names())); }
}
""",
}

PIP = {
    "native/setup.py": """from setuptools import Extension, setup
setup(name="native", version="1.0", ext_modules=[Extension("native", ["native.c"])])
""",
    "native/native.c": "#include <libfast.h>\n",
}
