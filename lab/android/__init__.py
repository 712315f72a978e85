"""The Android test device: lab/android/README.md."""
