<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.tapsight.probe">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="34" />
  <uses-permission android:name="android.permission.CAMERA" />
  <uses-permission android:name="android.permission.INTERNET" />
  <uses-permission android:name="android.permission.MANAGE_EXTERNAL_STORAGE" />
  <uses-permission android:name="android.permission.POST_NOTIFICATIONS" />
  <application android:debuggable="true" android:label="Probe" android:usesCleartextTraffic="true"
      android:theme="@android:style/Theme.Material.Light">
    <activity android:name=".Probe" android:exported="true" android:launchMode="singleTop">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
      <intent-filter>
        <action android:name="android.intent.action.VIEW" />
        <category android:name="android.intent.category.DEFAULT" />
        <data android:scheme="probe" />
      </intent-filter>
    </activity>
    <activity android:name=".Screens$Form" android:label="Form" />
    <activity android:name=".Screens$Rows" android:label="Rows" />
    <activity android:name=".Screens$Page" android:label="Page" />
    <activity android:name=".Screens$FullPage" android:theme="@android:style/Theme.Material.Light.NoActionBar.Fullscreen" />
    <activity android:name=".People" android:label="People" />
    <service android:name=".Components$Worker" />
    <service android:name=".Components$Job" android:permission="android.permission.BIND_JOB_SERVICE" />
    <receiver android:name=".Components$Receiver" />
    <provider android:name=".Components$Provider" android:authorities="dev.tapsight.probe" />
  </application>
</manifest>
