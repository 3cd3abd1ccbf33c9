"""Starting the program as a real child process that joins the watch by itself."""
