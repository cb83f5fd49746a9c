# modes: verbose
# shows: ^Shop#test_sums \[
# shows: ^Expected: 42
# shows: ^Actual: 41
# shows: ^Shop#test_share:
# shows: ^ZeroDivisionError
# shows: runs, .* 1 failures, 1 errors
{ printf 'require "minitest/autorun"\nclass Shop < Minitest::Test\ndef test_sums; assert_equal 42, 41; end\ndef test_share; 1 / 0; end\n'; each 'def test_@NAME; end'; echo end; } >shop.rb
ruby shop.rb -v --seed 1
