// Package browser has only tests. They use Leasebook as people do: in Chromium, on a real server and
// database, finding things by their labels and words. Any error in a page's console fails a test.
//
// Chromium or Chrome must be installed; scripts/need installs it.
package browser
