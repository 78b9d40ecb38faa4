"""Tables and prose in the form that journals print."""
