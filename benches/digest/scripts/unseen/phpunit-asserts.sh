# modes: plain verbose
# shows: \) ShopTest::testShare
# shows: ^DivisionByZeroError
# shows: \) ShopTest::testSums
# shows: ^Failed asserting that 41
# shows: ShopTest.php:2$
# shows: ^Tests: \d+, Assertions
{
  echo '<?php class ShopTest extends PHPUnit\Framework\TestCase {'
  echo 'function testSums() { $this->assertSame(42, 41); }'
  echo 'function testShare() { intdiv(1, 0); }'
  each 'function test_@NAME() { echo "seeding the @NOUN table\n"; $this->assertTrue(true); }'
  echo '}'
} >ShopTest.php
phpunit ${VERBOSE:+--debug} ShopTest.php
