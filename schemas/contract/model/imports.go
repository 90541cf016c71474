package model

// ImportedFiles returns the set of the files that belong to imported projects.
func (c *Contract) ImportedFiles() map[string]bool {
	files := map[string]bool{}
	for _, document := range c.Documents {
		if document.Imported {
			files[document.File] = true
		}
	}
	return files
}
