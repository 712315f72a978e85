package tools;

import dev.tapsight.jvm.dex.DexClasses;
import java.io.BufferedOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** `Translate ARCHIVE JAR` writes all the classes of a dex archive as a jar. */
public final class Translate {
  public static void main(String[] arguments) throws IOException {
    try (ZipFile archive = new ZipFile(arguments[0]);
         ZipOutputStream jar = new ZipOutputStream(new BufferedOutputStream(new FileOutputStream(arguments[1])))) {
      jar.setLevel(Deflater.BEST_SPEED);
      DexClasses classes = new DexClasses(archive, ClassLoader.getSystemClassLoader());
      for (String type : classes.types()) {
        jar.putNextEntry(new ZipEntry(type.substring(1, type.length() - 1) + ".class"));
        jar.write(classes.translate(type, output -> output));
      }
    }
  }
}
