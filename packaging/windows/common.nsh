; What the installer and the starter share. build.py defines OUTPUT, FOLDER, ICON and VERSION.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
Name "Process Modeler"
OutFile "${OUTPUT}"
VIProductVersion "${VERSION}.0"
VIAddVersionKey ProductName "Process Modeler"
VIAddVersionKey FileDescription "Process Modeler"
VIAddVersionKey FileVersion "${VERSION}"
VIAddVersionKey LegalCopyright "MIT licence"
