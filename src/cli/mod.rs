//! The command line.

mod database;
mod demo;
mod evaluate;
mod fetch;
mod keys;
mod local;
mod logging;
mod mine;
mod reports;
mod serve;
mod spark;
mod train;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Finds the health words that people really use, and gets them into a vocabulary that apps can query.
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Serve the API, and run jobs
    Serve(serve::Serve),
    /// Only run jobs, for a server elsewhere
    Worker(serve::Worker),
    /// Serve, with a built-in sample mined and ready
    Demo(demo::Demo),
    /// Download the standard vocabulary: the CHV, RxNorm, MeSH, Mondo and HPO
    Fetch(fetch::Fetch),
    /// Mine files, with no server and no database
    Mine(mine::Mine),
    /// Run a paper's experiment on files, with no server and no database
    Evaluate(evaluate::Evaluate),
    /// Make, list and revoke API keys
    #[command(subcommand)]
    Key(keys::Keys),
    /// Run a program, such as pg_dump or psql, against the private Postgres
    Postgres(database::WithPostgres),
    /// The steps that spark/layterm_spark.py runs
    #[command(subcommand, hide = true)]
    Spark(spark::Spark),
    /// Print the OpenAPI document
    Openapi,
    /// Train the models that layterm ships
    #[command(subcommand)]
    Train(train::Train),
}

pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Serve(serve) => block_on(serve.run()),
        Command::Worker(worker) => block_on(worker.run()),
        Command::Demo(demo) => block_on(demo.run()),
        Command::Fetch(fetch) => fetch.run(),
        Command::Mine(mine) => mine.run(),
        Command::Evaluate(evaluate) => evaluate.run(),
        Command::Key(keys) => block_on(keys.run()),
        Command::Postgres(command) => command.run(),
        Command::Spark(step) => step.run(),
        Command::Openapi => print(crate::server::http::openapi_yaml()),
        Command::Train(train) => train.run(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        // The reader, such as `head`, has all that it wants.
        Err(error)
            if error.downcast_ref::<std::io::Error>().is_some_and(|io| io.kind() == std::io::ErrorKind::BrokenPipe) =>
        {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn block_on(command: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    let runtime = tokio::runtime::Runtime::new()?;
    let outcome = runtime.block_on(command);
    // Threads that still compute for a dropped request have nobody to answer.
    runtime.shutdown_background();
    outcome
}

/// Writes to standard output, where `print!` would panic on a closed pipe.
fn print(text: impl AsRef<[u8]>) -> anyhow::Result<()> {
    Ok(std::io::Write::write_all(&mut std::io::stdout(), text.as_ref())?)
}
