package dev.tapsight.jvm.dex;

import com.android.tools.smali.dexlib2.dexbacked.DexBackedClassDef;
import com.android.tools.smali.dexlib2.dexbacked.DexBackedDexFile;
import com.android.tools.smali.dexlib2.iface.ClassDef;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;

/** The classes in an APK's dex files. A type is named as dex does it: "Lpackage/Name;". */
public final class DexClasses {
  /** Where a dex file's header has the SHA-1 of its contents. */
  private static final int SIGNATURE_START = 12;
  private static final int SIGNATURE_END = 32;

  private final Map<String, DexBackedClassDef> classes = new HashMap<>();
  private final Map<String, List<String>> nested = new HashMap<>();
  private final Map<DexBackedDexFile, String> signatures = new IdentityHashMap<>();
  private final Map<String, Boolean> interfaces = new ConcurrentHashMap<>();
  private final ClassLoader platform;

  /** `platform` has the classes that the APK uses and does not contain. */
  public DexClasses(ZipFile apk, ClassLoader platform) throws IOException {
    this.platform = platform;
    ZipEntry entry = apk.getEntry("classes.dex");
    for (int next = 2; entry != null; entry = apk.getEntry("classes" + next++ + ".dex")) {
      byte[] bytes = apk.getInputStream(entry).readAllBytes();
      DexBackedDexFile dex = new DexBackedDexFile(null, bytes);
      signatures.put(dex, HexFormat.of().formatHex(Arrays.copyOfRange(bytes, SIGNATURE_START, SIGNATURE_END)));
      for (DexBackedClassDef found : dex.getClasses()) {
        String type = found.getType();
        classes.putIfAbsent(type, found);
        for (int end = type.lastIndexOf('$'); end > 0; end = type.lastIndexOf('$', end - 1)) {
          nested.computeIfAbsent(type.substring(0, end), outer -> new ArrayList<>()).add(type);
        }
      }
    }
  }

  public Set<String> types() {
    return classes.keySet();
  }

  /** The checksums of all the dex files. */
  public Set<String> signatures() {
    return Set.copyOf(signatures.values());
  }

  /** The checksum of the dex file that has the class, or null if none has it. */
  public String signatureOf(String type) {
    return classes.containsKey(type) ? signatures.get(classes.get(type).dexFile) : null;
  }

  /** Returns a class file, which has passed through the visitor that `filter` makes. */
  public byte[] translate(String type, UnaryOperator<ClassVisitor> filter) {
    return new ClassTranslator(classes.get(type), this).translate(filter);
  }

  static String internalName(String type) {
    return type.charAt(0) == 'L' ? type.substring(1, type.length() - 1) : type;
  }

  ClassDef find(String type) {
    return classes.get(type);
  }

  List<String> namedAsNestedIn(String type) {
    return nested.getOrDefault(type.substring(0, type.length() - 1), List.of());
  }

  boolean isInterface(String type) {
    ClassDef found = find(type);
    if (found != null) {
      return (found.getAccessFlags() & Opcodes.ACC_INTERFACE) != 0;
    }
    return interfaces.computeIfAbsent(type, this::isPlatformInterface);
  }

  private boolean isPlatformInterface(String type) {
    try {
      return Class.forName(internalName(type).replace('/', '.'), false, platform).isInterface();
    } catch (ClassNotFoundException | LinkageError absent) {
      return false;
    }
  }
}
