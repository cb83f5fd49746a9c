/** A flag or a positional argument. docs/help-json.md explains each key. */
export interface HelpParameter {
  name: string;
  shorthand?: string;
  type?: 'string' | 'integer' | 'number' | 'boolean' | 'count';
  description?: string;
  default?: string;
  required?: boolean;
  choices?: string[];
  repeatable?: boolean;
  variadic?: boolean;
  arity?: number;
  switch?: string;
  negation?: string;
}

/** A command, as `--help-json` prints it. */
export interface HelpModel {
  name: string;
  description?: string;
  usage?: string;
  examples?: string[];
  subcommands?: HelpModel[];
  flags?: HelpParameter[];
  arguments?: HelpParameter[];
  reserved_prefixes?: string;
}

/** A command as an MCP tool. */
export interface CommandTool {
  name: string;
  description: string;
  inputSchema: { type: 'object'; properties: Record<string, object>; required?: string[] };
}

/** A checked description of a command. Its string is what `--help-json` prints. */
export class Help {
  constructor(model: HelpModel);
  /** The command, with only the name and description of each subcommand. */
  toJSON(): HelpModel;
  /** A tool for each command that has no subcommands. */
  tools(): CommandTool[];
  /** The words that follow the program's name to run a tool. A value is only ever a value. */
  argv(tool: string, args?: Record<string, unknown>): string[];
}
