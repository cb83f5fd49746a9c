# modes: plain pty
# shows: shop.cpp:3: Failure
# shows: ^Which is: 41
# shows: ^42$
# shows: FAILED  \] Cart.Sums
# shows: C\+\+ exception with description
# shows: FAILED  \] Cart.Loads
# shows: 2 FAILED TESTS
put shop.cpp <<'E'
#include <gtest/gtest.h>
int total() { return 41; }
TEST(Cart, Sums) { EXPECT_EQ(total(), 42); }
TEST(Cart, Loads) { throw std::runtime_error("no price list"); }
E
each 'TEST(Other, @NAME) {}' 70 >>shop.cpp
g++ shop.cpp -lgtest -lgtest_main && ./a.out
