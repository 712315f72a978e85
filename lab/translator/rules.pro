# JUnit finds the tests by reflection. All else may be inlined, merged and renamed, as in a release build.
-keep class **Test { public *; }
-keepclassmembers class **Test$* { public <init>(...); }
-keep @interface *
-keepattributes *Annotation*,Signature,InnerClasses,EnclosingMethod,SourceFile,LineNumberTable
-allowaccessmodification
-dontwarn **
