"""The arithmetic, figures and wording of the lessons in the Learn tab."""
