package dev.tapsight.apps

import android.net.Uri
import android.os.Bundle
import android.os.Handler
import android.os.Looper
import android.widget.Toast
import androidx.activity.compose.setContent
import androidx.compose.foundation.ScrollState
import androidx.compose.foundation.lazy.LazyListState
import androidx.compose.material3.MaterialTheme
import androidx.compose.runtime.getValue
import androidx.compose.runtime.mutableStateListOf
import androidx.compose.runtime.mutableStateMapOf
import androidx.compose.runtime.mutableStateOf
import androidx.compose.runtime.setValue
import dev.tapsight.kit.Tapsight
import org.json.JSONArray
import org.json.JSONObject

/**
 * The sample app in Jetpack Compose with Material 3. This is its state; the other Kotlin files are
 * its screens.
 */
class ComposePerch : App() {
    private val handler = Handler(Looper.getMainLooper())
    private val names = Names()
    private var saving = false
    private var held = false
    private var waiting = 0

    var screen by mutableStateOf("Home")
    var posts by mutableStateOf(100)
    var dates by mutableStateOf(false)
    var account by mutableStateOf("Signed in as Robin")
    var picture by mutableStateOf(0)
    var scale by mutableStateOf(1f)
    var degrees by mutableStateOf(0f)
    var people by mutableStateOf(names.all.toList())
    var banner by mutableStateOf(0)
    var interrupted by mutableStateOf(false)
    var parts = 1
    val liked = mutableStateListOf<Int>()
    val form =
        mutableStateMapOf("Display name" to "Robin", "Handle" to "robin", "Country" to "Brazil")
    val widgets = mutableStateMapOf("volume" to 20, "guests" to 2, "floor" to 3, "steps" to 2)
    val list = LazyListState()
    val column = ScrollState(0)

    override fun onCreate(saved: Bundle?) {
        super.onCreate(saved)
        val link = intent.data ?: Uri.parse("perch://home")
        screen = link.host.orEmpty().replaceFirstChar(Char::uppercase)
        parts = link.getQueryParameter("parts")?.toInt() ?: 1
        link.getQueryParameter("live")?.let { arriveEvery(it.toLong()) }
        Tapsight.state(::state)
        Tapsight.busy { saving }
        Tapsight.updates({ hold(true) }, { hold(false) })
        setContent { MaterialTheme { Screens() } }
    }

    override fun onDestroy() {
        handler.removeCallbacksAndMessages(null)
        super.onDestroy()
    }

    private fun arriveEvery(interval: Long) {
        handler.postDelayed(
            {
                waiting++
                hold(held)
                arriveEvery(interval)
            },
            interval,
        )
    }

    private fun hold(holding: Boolean) {
        held = holding
        if (!held) {
            posts += waiting
            waiting = 0
        }
    }

    /** Nothing on screen shows that it is saving; the kit's busy does. */
    fun save() {
        saving = true
        handler.postDelayed(
            {
                saving = false
                account = "Signed in as ${form["Display name"]}"
                screen = "Settings"
                Toast.makeText(this, "Profile saved", Toast.LENGTH_SHORT).show()
            },
            700,
        )
    }

    override fun disturb(kind: String, a: Int, b: Int): List<String> {
        names.disturb(kind, a, b)
        people = names.all.toList()
        banner = if (kind == "slide") a % 4 * 40 else banner
        interrupted = kind == "dialog"
        return people
    }

    private fun state(): Map<String, Any> = buildMap {
        put("tab", screen.lowercase())
        put("timeline", mapOf("posts" to posts, "waiting" to waiting))
        if (screen == "Viewer") {
            put(
                "viewer",
                mapOf(
                    "picture" to picture + 1,
                    "scale" to Math.round(scale * 100) / 100.0,
                    "degrees" to Math.round(degrees),
                ),
            )
        }
    }

    override fun record(): JSONObject {
        val first = list.firstVisibleItemIndex
        val pictures =
            if (posts - first < Timeline.POST_WITH_PICTURES) pixels(Timeline.PICTURES.toDouble())
            else 0
        val above = first * pixels(Timeline.ROW.toDouble()) + pictures
        // A row's name begins 20 dp below its top, and has no node until it is in view.
        val shown =
            list.layoutInfo.run {
                visibleItemsInfo.filter { it.offset + pixels(20.0) < viewportEndOffset }
            }
        return JSONObject(state())
            .put("listOffset", dp(above + list.firstVisibleItemScrollOffset.toDouble()))
            .put("formOffset", dp(column.value.toDouble()))
            .put("tallOffset", dp(column.value.toDouble()))
            .put("dates", dates)
            .put("account", account)
            .put("form", JSONObject(form.toMap()))
            .put("widgets", JSONObject(widgets.toMap()))
            .put("rows", JSONArray(shown.map { people.getOrNull(it.index) }))
    }
}
