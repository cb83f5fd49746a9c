# modes: plain verbose pty
# shows: 1\) Cart sums the lines
# shows: ^expected: 42
# shows: ^got: 41
# shows: cart_spec.rb:2:in
# shows: 2\) Cart names the buyer
# shows: undefined method .upcase
# shows: examples, 2 failures
put spec/cart_spec.rb <<'E'
describe 'Cart' do
  it('sums the lines') { expect(20 + 21).to eq(42) }
  it('names the buyer') { nil.upcase }
end
E
each "describe('@NOUN') { it('@VERB an invalid @NOUN') { warn 'DEPRECATION WARNING: @NOUN is going away' } }" >spec/other_spec.rb
rspec ${VERBOSE:+-fd -b}
