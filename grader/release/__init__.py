"""What an instructor hands out: the template, the student kit and the Gradescope zip."""
