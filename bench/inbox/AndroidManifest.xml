<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="dev.tapsight.inbox">
  <uses-sdk android:minSdkVersion="26" android:targetSdkVersion="34" />
  <application android:debuggable="true" android:label="Inbox" android:theme="@android:style/Theme.Material.Light.NoActionBar">
    <activity android:name=".Inbox" android:exported="true">
      <intent-filter>
        <action android:name="android.intent.action.MAIN" />
        <category android:name="android.intent.category.LAUNCHER" />
      </intent-filter>
    </activity>
  </application>
</manifest>
