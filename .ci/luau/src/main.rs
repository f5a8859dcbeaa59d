//! `luau-run MODULE SCRIPT JSON`: loads a module, calls a script with it and the JSON file's value,
//! and prints what the script returns as JSON.

use std::error::Error;
use std::{env, fs, io};

use mlua::{Lua, LuaSerdeExt, Value};

fn main() -> Result<(), Box<dyn Error>> {
    let files = env::args().skip(1).map(fs::read).collect::<io::Result<Vec<_>>>()?;
    let [module, script, json] = &files[..] else {
        return Err("usage: luau-run MODULE SCRIPT JSON".into());
    };
    let lua = Lua::new();
    // As in Roblox, the standard library cannot be changed.
    lua.sandbox(true)?;
    let module: Value = lua.load(module).set_name("module").eval()?;
    let argument = lua.to_value(&serde_json::from_slice::<serde_json::Value>(json)?)?;
    let result: Value = lua.load(script).set_name("script").call((module, argument))?;
    Ok(serde_json::to_writer(io::stdout(), &result)?)
}
