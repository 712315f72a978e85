<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.tapsight.sample">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="34" />
  <application android:debuggable="true" android:label="Perch" android:theme="@android:style/Theme.Material.Light">
    <activity android:name=".Settings" android:exported="true" android:windowSoftInputMode="stateHidden|adjustResize">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
    <activity android:name=".Profile" android:label="Edit profile" />
    <activity android:name=".Topic" />
  </application>
</manifest>
