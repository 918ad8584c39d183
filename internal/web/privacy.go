package web

import (
	"cmp"
	"encoding/json"

	"example.com/leasebook/internal/id"
)

// personalData downloads the data of the person in the path, or else the viewer's own.
func personalData(v *visit) error {
	data, err := v.Privacy.Export(v.ctx, v.by.Person, cmp.Or(param[id.Person](v, "id"), v.by.ID))
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "application/json")
	v.w.Header().Set("Content-Disposition", `attachment; filename="personal-data.json"`)
	file := json.NewEncoder(v.w)
	file.SetIndent("", "  ")
	_ = file.Encode(data)
	return nil
}

func erase(v *visit, _ *form) (outcome, error) {
	isChanged, err := v.Privacy.Erase(v.ctx, v.by, param[id.Person](v, "id"))
	return reportChange(isChanged, "Their identity is erased.", "Their identity had already been erased."), err
}
