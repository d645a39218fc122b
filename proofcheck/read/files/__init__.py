"""From files to events: the displays, directives and environments of a document, in order."""
