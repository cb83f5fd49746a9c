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

def _modify(paths; f): _update([path(paths)]; f);
def del(f): delpaths([path(f)]);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));
def leaf_paths: paths(scalars);
def with_entries(f): to_entries | map(f) | from_entries;
def walk(f):
  def step: if type == "object" then map_values(step) elif type == "array" then map(step) end | f;
  step;

def toboolean: if . == true or . == "true" then true elif . == false or . == "false" then false
  else error("\(tojson) is not a boolean") end;
def toarray: if type == "array" then . else [.] end;
def add: add(.[]);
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
def reverse: if type == "string" then explode | _reverse | implode elif . == null then [] else _reverse end;

def IN(values): . as $x | any(values; . == $x);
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

def ltrimstr($start): if type == "string" and ($start | type == "string") then _ltrimstr($start) end;
def rtrimstr($last): if type == "string" and ($last | type == "string") then _rtrimstr($last) end;
def trimstr($edge): ltrimstr($edge) | rtrimstr($edge);
def @json: tojson;
def @base64d: tostring | . + ["", "===", "==", "="][length % 4] | decode_base64;
def @sh: [if type == "array" then .[] end
  | if type == "string" then "'\(escape_sh)'" else (scalars | tojson) // error("\(type) cannot be escaped for a shell") end]
  | join(" ");
def todateiso8601: strftime("%Y-%m-%dT%H:%M:%SZ");
def todate: todateiso8601;

def test($re; $flags): _test($re; $flags);
def match($re; $flags): _match($re; $flags)[];
def match($re): if $re | type == "array" then match($re[0]; $re[1]) else match($re; null) end;
def capture($re; $flags): _pieces($re; $flags)[] | objects;
def capture($re): if $re | type == "array" then capture($re[0]; $re[1]) else capture($re; null) end;
def scan($re; $flags): match($re; "g" + $flags) | if .captures == [] then .string else [.captures[].string] end;
def scan($re): scan($re; null);
def splits($re; $flags): _pieces($re; "g" + $flags)[] | strings;
def splits($re): splits($re; null);
def split($re; $flags): [splits($re; $flags)];
def sub($re; text; $flags): reduce _pieces($re; $flags)[] as $piece ("";
  if $piece | type == "string" then . + $piece else ($piece | text) as $text | . + $text end);
def sub($re; text): sub($re; text; null);
def gsub($re; text; $flags): sub($re; text; "g" + $flags);
def gsub($re; text): sub($re; text; "g");
