package compatibility

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

func TestOpenAPIHasNoBreakingChange(t *testing.T) {
	t.Parallel()
	response := testenv.New(t).Admin.Get("/openapi.json")
	response.ExpectStatus(http.StatusOK)
	readRecording(t, "openapi.json", response.Body)
	currentPath := filepath.Join(t.TempDir(), "openapi.json")
	require.NoError(t, os.WriteFile(currentPath, []byte(response.Body), 0o600))

	oasdiff := exec.CommandContext(t.Context(), "go", "tool", "-modfile=tools/go.mod", "oasdiff", "breaking",
		"--fail-on=ERR", "test/compatibility/testdata/openapi.json", currentPath)
	oasdiff.Dir = "../.."
	output, err := oasdiff.CombinedOutput()

	require.NoError(t, err, "%s", output)
}
