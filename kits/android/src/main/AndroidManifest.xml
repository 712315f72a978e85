<?xml version="1.0" encoding="utf-8"?>
<manifest xmlns:android="http://schemas.android.com/apk/res/android">
  <application>
    <provider
        android:name="dev.tapsight.kit.Tapsight"
        android:authorities="${applicationId}.tapsight"
        android:exported="true"
        android:permission="android.permission.DUMP" />
  </application>
</manifest>
