"""An app that tries each part of the built-in Android device, and shows what came of it."""
