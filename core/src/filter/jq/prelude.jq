# The builtins that jaq lacks, or defines otherwise than jq. They replace jaq's of the same name.

# A filter sees its input and nothing else.
def input: error("No more inputs");
def inputs: empty;
def input_filename: null;
def input_line_number: 0;
def debug: .;
def debug(message): .;
def stderr: .;
def halt_error: halt;
def halt_error($code): halt;

def range($from; $upto; $by): if $by == 0 then empty else _range($from; $upto; $by) end;
def range($from; $upto):
  if ($from | type) == "number" and ($upto | type) == "number" then _range($from; $upto; 1)
  else error("Range bounds must be numeric") end;
def range($upto): range(0; $upto);
def limit($count; f): if $count < 0 then error("limit takes no negative count") else _limit($count; f) end;
def nth($index; f): if $index < 0 then error("nth takes no negative index") else first(skip($index; f)) end;
def combinations($count): [range($count) as $_ | .] | combinations;

def _modify(paths; f): _update([path(paths)]; f);
def del(f): delpaths([path(f)]);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def leaf_paths: paths(scalars);
def with_entries(f): to_entries | map(f) | from_entries;

def toboolean: if . == true or . == "true" then true elif . == false or . == "false" then false
  else error("\(tojson) is not a boolean") end;
def add: add(.[]);
def any(source; condition): _any(source | condition);
def any(condition): _any(.[] | condition);
def any: _any(.[]);
def all(source; condition): _any(source | condition | not) | not;
def all(condition): all(.[]; condition);
def all: all(.[]; .);
def in(whole): . as $key | whole | has($key);
def inside(whole): . as $part | whole | contains($part);
def index($part): indices($part) | first;
def rindex($part): indices($part) | last;
def bsearch($target):
  (map(select(. < $target)) | length) as $at | if $at < length and .[$at] == $target then $at else -1 - $at end;
def transpose: . as $rows | [range(map(length) | max // 0) as $column | $rows | map(.[$column])];
def flatten: [.[] | recurse(arrays[]) | select(type != "array")];
def flatten($depth):
  if $depth < 0 then error("flatten depth must not be negative")
  else [.[] | if type == "array" and $depth > 0 then flatten($depth - 1)[] end] end;
def _nwise($size): if length > $size then .[range(0; length; $size) as $at | {start: $at, end: ($at + $size)}] end;

def gamma: lgamma;
def lgamma_r: [lgamma, if tgamma < 0 then -1 else 1 end];
def have_literal_numbers: true;
def have_decnum: true;
def _location($line): {file: "<top-level>", $line};

def IN(values): _any(. == values);
def IN(source; values): any(source; IN(values));
def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);
def JOIN($index; rows; key; merge): rows | [., $index[key]] | merge;
def JOIN($index; rows; key): JOIN($index; rows; key; .);
def JOIN($index; key): [JOIN($index; .[]; key)];

def tostream:
  def events($path):
    if (type == "array" or type == "object") and length > 0 then
      keys_unsorted as $keys | ($keys[] as $key | .[$key] | events($path + [$key])), [$path + [$keys[-1]]]
    else [$path, .] end;
  events([]);
def fromstream(events):
  foreach events as $event ([null, false];
    (if .[1] then null else .[0] end)
    | if $event | length == 2 then [setpath($event[0]; $event[1]), $event[0] == []]
      else [., ($event[0] | length == 1)] end;
    select(.[1])[0]);
def truncate_stream(events):
  . as $depth | null | events | select(.[0] | length > $depth) | .[0] |= .[$depth:];

def implode: map(if . < 0 or . > 1114111 or (. >= 55296 and . < 57344) then 65533 else floor end) | _implode;
def trimstr($edge): ltrimstr($edge) | rtrimstr($edge);
def @json: tojson;
def @sh: [if type == "array" then .[] end
  | if type == "string" then "'\(escape_sh)'" else (scalars | tojson) // error("\(type) cannot be escaped for a shell") end]
  | join(" ");
def format($name):
  if $name == "text" then @text elif $name == "json" then @json elif $name == "sh" then @sh
  elif $name == "csv" then @csv elif $name == "tsv" then @tsv elif $name == "html" then @html
  elif $name == "uri" then @uri elif $name == "urid" then @urid
  elif $name == "base64" then @base64 elif $name == "base64d" then @base64d
  else error("\($name) is not a valid format") end;
def todateiso8601: strftime("%Y-%m-%dT%H:%M:%SZ");
def todate: todateiso8601;

def match($re; $flags): _match($re; $flags)[];
def match($re): _match($re)[];
def capture($re; $flags): _pieces($re; $flags)[] | objects;
def capture($re): _pieces($re)[] | objects;
def scan($re; $flags): match($re; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
def scan($re): scan($re; null);
def splits($re; $flags): _pieces($re; "g" + $flags)[] | strings;
def splits($re): splits($re; null);
def split($re; $flags): [splits($re; $flags)];
def sub($re; text; $flags): (_pieces($re; $flags) | _splice(text)[]) // .;
def sub($re; text): sub($re; text; null);
def gsub($re; text; $flags): sub($re; text; "g" + $flags);
def gsub($re; text): sub($re; text; "g");
