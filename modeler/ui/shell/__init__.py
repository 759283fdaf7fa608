"""The application, the main window and the open document, which features fill."""
