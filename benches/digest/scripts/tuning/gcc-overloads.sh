# modes: plain pty
# shows: error: use of deleted function
# shows: shop.cpp:6:\d+: +required from here
# shows: shop.cpp:7:\d+: error: no match for .operator<<
put shop.cpp <<'E'
#include <iostream>
#include <memory>
#include <vector>
struct Point { int x; };
int main() { std::vector<std::unique_ptr<int>> all; auto one = std::make_unique<int>();
    all.push_back(one);
    std::cout << Point{};
}
E
g++ -c shop.cpp
