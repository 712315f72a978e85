@file:OptIn(ExperimentalMaterial3Api::class)

package dev.tapsight.apps

import androidx.compose.foundation.clickable
import androidx.compose.foundation.layout.*
import androidx.compose.foundation.lazy.LazyRow
import androidx.compose.foundation.pager.*
import androidx.compose.foundation.selection.selectable
import androidx.compose.material.icons.Icons
import androidx.compose.material.icons.filled.*
import androidx.compose.material3.*
import androidx.compose.runtime.*
import androidx.compose.ui.Alignment
import androidx.compose.ui.Modifier
import androidx.compose.ui.semantics.Role
import androidx.compose.ui.unit.dp

@Composable
fun ComposePerch.Sliders() =
    Column(Modifier.padding(16.dp)) {
        Text("Volume")
        Slider(
            widgets.getValue("volume").toFloat(),
            { widgets["volume"] = Math.round(it) },
            valueRange = 0f..100f,
        )
        Text("Steps")
        Slider(
            widgets.getValue("steps").toFloat(),
            { widgets["steps"] = Math.round(it) },
            valueRange = 0f..10f,
            steps = 4,
        )
        Row(verticalAlignment = Alignment.CenterVertically) {
            Text("Guests", Modifier.weight(1f))
            TextButton({ widgets.merge("guests", -1, Int::plus) }) { Text("-") }
            Text("${widgets["guests"]}")
            TextButton({ widgets.merge("guests", 1, Int::plus) }) { Text("+") }
        }
        DropDown("Floor", "${widgets["floor"]}", (0..40).map(Int::toString)) {
            widgets["floor"] = it.toInt()
        }
    }

private fun note(name: String): () -> Unit = { App.CLICKS.add(name) }

/** Material 3's clickable components, with their default semantics. */
@Composable
fun MaterialGallery() {
    var overlay by remember { mutableStateOf("") }
    var pace by remember { mutableStateOf("Slow") }
    HorizontalPager(rememberPagerState { Gallery.SEASONS.size }, Modifier.height(120.dp)) {
        val name = "${Gallery.SEASONS[it]} walks"
        Box(Modifier.fillMaxSize().clickable(onClick = note(name))) { Text(name) }
    }
    LazyRow {
        items(20) {
            FilterChip(
                it == 1,
                note("Tag ${it + 1}"),
                { Text("Tag ${it + 1}") },
                Modifier.width(120.dp),
            )
        }
    }
    TabRow(0) {
        listOf("Near", "Saved").forEachIndexed { at, name ->
            Tab(at == 0, note(name), text = { Text(name) })
        }
    }
    SingleChoiceSegmentedButtonRow {
        listOf("Map", "List").forEachIndexed { at, name ->
            SegmentedButton(at == 0, note(name), SegmentedButtonDefaults.itemShape(at, 2)) {
                Text(name)
            }
        }
    }
    for (name in listOf("Slow", "Brisk")) {
        Row(
            Modifier.fillMaxWidth().height(48.dp).selectable(
                pace == name,
                role = Role.RadioButton,
            ) {
                pace = name
            }
        ) {
            RadioButton(pace == name, null)
            Text(name)
        }
    }
    Card(note("Trail 1"), Modifier.fillMaxWidth()) {
        Text("Trail 1")
        Text("Open all year")
        Row {
            Checkbox(false, { note("Pick")() })
            IconButton(note("Share")) { Icon(Icons.Default.Share, "Share") }
            IconToggleButton(true, { note("Favourite")() }) {
                Icon(Icons.Default.Favorite, "Favourite")
            }
            IconButton(note("nameless")) { Icon(Icons.Default.MoreVert, null) }
        }
    }
    Row {
        AssistChip({ overlay = "sheet" }, { Text("Sort") })
        InputChip(
            false,
            note("Dogs"),
            { Text("Dogs") },
            trailingIcon = {
                Icon(Icons.Default.Close, "Remove", Modifier.clickable(onClick = note("Remove")))
            },
        )
        Switch(true, { note("switch")() })
        ElevatedButton({ overlay = "date" }) { Text("When") }
    }
    Row {
        FloatingActionButton(note("Add")) { Icon(Icons.Default.Add, "Add") }
        ExtendedFloatingActionButton(note("Plan")) { Text("Plan") }
    }
    Snackbar(action = { TextButton(note("Undo")) { Text("Undo") } }) { Text("Trail hidden") }
    if (overlay == "sheet") {
        ModalBottomSheet({ overlay = "" }) {
            for (name in listOf("Nearest", "Shortest", "Newest")) ListItem(
                { Text(name) },
                Modifier.clickable(onClick = note(name)),
            )
        }
    } else if (overlay == "date") {
        val date =
            rememberDatePickerState(java.time.Instant.parse("2030-03-14T00:00:00Z").toEpochMilli())
        val done = {
            note("${java.time.Instant.ofEpochMilli(date.selectedDateMillis!!)}".take(10))()
            overlay = ""
        }
        DatePickerDialog({ overlay = "" }, { TextButton(done) { Text("OK") } }) { DatePicker(date) }
    }
}
