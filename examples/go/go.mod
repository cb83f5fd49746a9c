module examples

go 1.25.0

require (
	github.com/modelcontextprotocol/go-sdk v1.8.0
	github.com/spf13/cobra v1.10.2
	outcap v0.0.0
	outcap/outcapcobra v0.0.0
)

replace outcap => ../../bindings-go

replace outcap/outcapcobra => ../../bindings-go/outcapcobra
