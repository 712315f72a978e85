<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.tapsight.lab">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="34" />
  <application android:supportsRtl="true" />
</manifest>
